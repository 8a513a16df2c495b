# One node, with its data folder in a volume. TICKPIT_ variables go in tickpit.env, beside this file.
name: tickpit

services:
  tickpit:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file:
      - path: tickpit.env
        required: false
    ports:
      - ${TICKPIT_PUBLISH:-127.0.0.1:7700}:7700
    volumes:
      - data:/data
    restart: unless-stopped
    # Keep this above TICKPIT_DRAIN_SECONDS. It is waited out only while matches are.
    stop_grace_period: 11m
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536

volumes:
  data:
