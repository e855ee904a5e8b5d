FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock Makefile ./
COPY .cargo .cargo
COPY src src
COPY benches benches
RUN make static

FROM scratch
COPY --from=build /source/target/agentui /agentui
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/agentui"]
CMD ["serve"]
