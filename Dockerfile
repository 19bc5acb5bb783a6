FROM rust:1.95-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
# Certificates are for the mail servers and PostgreSQL, and curl for the health check.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --home-dir /var/lib/sealpost --shell /usr/sbin/nologin sealpost \
    && install -d -o sealpost -g sealpost -m 700 /var/lib/sealpost
COPY --from=build /source/target/release/sealpost /usr/local/bin/sealpost
USER 10001
ENV SEALPOST_DATA=/var/lib/sealpost SEALPOST_LISTEN=0.0.0.0:8080
VOLUME /var/lib/sealpost
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=15s --start-period=30s \
    CMD ["curl", "--fail", "--silent", "http://127.0.0.1:8080/healthz"]
ENTRYPOINT ["sealpost"]
CMD ["serve"]
