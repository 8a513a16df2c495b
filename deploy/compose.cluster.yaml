# PostgreSQL, three nodes, and HAProxy with TLS. Beside this file it needs tls.pem, and a .env with
# TICKPIT_ORIGIN, TICKPIT_HOST_TOKEN and POSTGRES_PASSWORD. Other TICKPIT_ variables go in tickpit.env.
#
# Addresses are fixed, so that a node that is made anew is where HAProxy expects it. If the subnet is
# taken, set TICKPIT_NETWORK to the first three numbers of another.
name: tickpit-cluster

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file:
    - path: tickpit.env
      required: false
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # Keep this above TICKPIT_DRAIN_SECONDS. It is waited out only while matches are.
  stop_grace_period: 11m
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits:
    nofile: 65536

x-settings: &settings
  TICKPIT_DATABASE_URL: postgres://tickpit:${POSTGRES_PASSWORD:?use letters and digits}@postgres/tickpit
  TICKPIT_HOST_TOKEN: ${TICKPIT_HOST_TOKEN:?use a long random string}
  # HAProxy sends nothing to this port, so no client can pass for a node.
  TICKPIT_CLUSTER_PORT: 7701
  TICKPIT_TRUSTED_PROXY: ${TICKPIT_NETWORK:-172.30.77}.0/24

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tickpit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tickpit]
      interval: 2s
      retries: 30
    restart: unless-stopped
    shm_size: 256m
    networks:
      default:
        ipv4_address: ${TICKPIT_NETWORK:-172.30.77}.20

  node-1:
    <<: *node
    environment:
      <<: *settings
      TICKPIT_ADVERTISE_URL: http://${TICKPIT_NETWORK:-172.30.77}.11:7701
      TICKPIT_PUBLIC_URL: ${TICKPIT_ORIGIN:?such as https://arena.example.com}/node-1
    networks:
      default:
        ipv4_address: ${TICKPIT_NETWORK:-172.30.77}.11

  node-2:
    <<: *node
    environment:
      <<: *settings
      TICKPIT_ADVERTISE_URL: http://${TICKPIT_NETWORK:-172.30.77}.12:7701
      TICKPIT_PUBLIC_URL: ${TICKPIT_ORIGIN}/node-2
    networks:
      default:
        ipv4_address: ${TICKPIT_NETWORK:-172.30.77}.12

  node-3:
    <<: *node
    environment:
      <<: *settings
      TICKPIT_ADVERTISE_URL: http://${TICKPIT_NETWORK:-172.30.77}.13:7701
      TICKPIT_PUBLIC_URL: ${TICKPIT_ORIGIN}/node-3
    networks:
      default:
        ipv4_address: ${TICKPIT_NETWORK:-172.30.77}.13

  haproxy:
    image: haproxy:3.2-alpine
    environment:
      TICKPIT_BIND: :8443
      TICKPIT_CERTIFICATE: /run/secrets/tls
      TICKPIT_NODE_1: ${TICKPIT_NETWORK:-172.30.77}.11:7700
      TICKPIT_NODE_2: ${TICKPIT_NETWORK:-172.30.77}.12:7700
      TICKPIT_NODE_3: ${TICKPIT_NETWORK:-172.30.77}.13:7700
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    secrets: [tls]
    ports:
      - ${TICKPIT_PUBLISH:-443}:8443
    restart: unless-stopped
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 100000
    networks:
      default:
        ipv4_address: ${TICKPIT_NETWORK:-172.30.77}.10

networks:
  default:
    ipam:
      config:
        - subnet: ${TICKPIT_NETWORK:-172.30.77}.0/24

secrets:
  tls:
    file: tls.pem

volumes:
  database:
