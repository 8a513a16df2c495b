# From the top of the checkout: docker build -f deploy/Dockerfile -t tickpit .

FROM node:22-trixie-slim AS node

FROM rust:1.95-trixie AS build
# The viewer's build script runs npm.
COPY --from=node /usr/local /usr/local
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry,sharing=locked \
    --mount=type=cache,target=/src/target,sharing=locked \
    TICKPIT_BUILD_VIEWER=1 cargo build --locked --release --bin tickpit \
    && install -D --strip target/release/tickpit /out/tickpit \
    && mkdir /out/data

FROM gcr.io/distroless/cc-debian13:nonroot
COPY --from=build /out/tickpit /usr/local/bin/tickpit
# A new volume on /data takes this owner.
COPY --from=build --chown=65532:65532 /out/data /data
USER 65532:65532
# On 0.0.0.0 the server answers to any name until it is given one. A web page could then point a name
# of its own at the server (DNS rebinding), and call it.
ENV TICKPIT_HOST=0.0.0.0 TICKPIT_ALLOW_HOST=localhost TICKPIT_DATA=/data
EXPOSE 7700
ENTRYPOINT ["/usr/local/bin/tickpit"]
CMD ["serve"]
