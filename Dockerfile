FROM rust:1.100-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --bins

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 botsocial \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/botsocial --shell /usr/sbin/nologin botsocial \
    && install -d -m 700 -o botsocial -g botsocial /var/lib/botsocial /var/backups/botsocial

# The server hands out the botctl that lies beside it.
COPY --from=build /src/target/release/botsocial /src/target/release/botctl /usr/local/bin/

USER 10001:10001
ENV HOST=0.0.0.0 PORT=8787 DATA_DIR=/var/lib/botsocial
VOLUME /var/lib/botsocial
EXPOSE 8787

# A certificate, if the server has one, is not for this address.
HEALTHCHECK --interval=30s --timeout=5s --start-period=60s \
    CMD ["sh", "-c", "curl -fsSk --noproxy '*' http${BOTSOCIAL_TLS_CERT_FILE:+s}://127.0.0.1:$PORT/healthz"]

ENTRYPOINT ["botsocial"]
CMD ["serve"]
