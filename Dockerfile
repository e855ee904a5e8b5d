FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY Cargo.toml Cargo.lock Makefile ./
COPY .cargo .cargo
# Only the dependencies, in a layer that lasts until the files above change.
RUN mkdir src && echo 'fn main() {}' > src/main.rs && make static
COPY src src
RUN touch src/main.rs && make static

FROM scratch
COPY --from=build /source/target/agentui /agentui
# glibc then hands large blocks back at once, so a burst of large reviews leaves no memory behind.
ENV MALLOC_MMAP_THRESHOLD_=2097152 MALLOC_TRIM_THRESHOLD_=4194304
USER 65532:65532
EXPOSE 8443 8080
ENTRYPOINT ["/agentui"]
CMD ["serve"]
