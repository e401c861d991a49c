FROM rust:1.96-bookworm AS build
RUN rustup target add wasm32-unknown-unknown
WORKDIR /src
COPY . .
RUN cargo build --profile dist --locked

FROM debian:bookworm-slim
# Debian drops old versions from its mirrors, so a pinned one would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl gnuchess stockfish \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-log-init --home-dir /data chess \
    && install -d -o chess -g chess /data
COPY --from=build /src/target/dist/computer-chess /usr/local/bin/
COPY examples/cluster/shard.sh /usr/local/bin/
USER 10001
WORKDIR /data
ENV CHESS_HOST=0.0.0.0 CHESS_DATA_DIR=/data
VOLUME /data
EXPOSE 5003 5004
HEALTHCHECK CMD ["sh", "-c", "curl -fsS http://127.0.0.1:${CHESS_API_PORT:-5003}/api/health"]
ENTRYPOINT ["computer-chess"]
