# Not run: no container engine was at hand. Build from the project's root, or through compose.yaml.
FROM rust:1-bookworm AS build
WORKDIR /jipu
COPY . .
RUN scripts/deb

FROM debian:bookworm-slim
COPY --from=build /jipu/target/jipu_*.deb /tmp/
RUN apt-get update \
    && apt-get install -y --no-install-recommends /tmp/jipu_*.deb \
    && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /data jipu
USER jipu
ENV JIPU_DATA=/data
VOLUME /data
EXPOSE 8080 8443
ENTRYPOINT ["jipu"]
CMD ["serve"]
