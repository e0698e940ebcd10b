# One image for the operator, the replay service, coordinators and workers.
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package aftermath-cli --features operator

FROM debian:bookworm-slim
# Workflows with a repository run git. Model clients do not start without CA certificates.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates git \
    && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/target/release/aftermath /usr/local/bin/aftermath
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/aftermath"]
