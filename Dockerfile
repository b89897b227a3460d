ARG BUILDER=docker.io/library/golang:1.26
FROM --platform=$BUILDPLATFORM $BUILDER AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION
# Time zones are compiled into the program.
RUN CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -o /rootfs/sauropod \
    -ldflags "-s -w -X github.com/sauropod-operator/sauropod/internal/version.version=$VERSION" ./cmd/sauropod \
 && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs/ca-certificates.crt

FROM scratch
COPY --from=build /rootfs/ /
USER 65532:65532
ENTRYPOINT ["/sauropod"]
CMD ["run"]
