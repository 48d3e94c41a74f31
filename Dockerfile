FROM golang:1.26-alpine AS build
RUN apk add --no-cache git make
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# Only part of the clone is copied in, which git would otherwise describe as modified.
RUN GOFLAGS=-buildvcs=false make build VERSION="$(git describe --tags --always || echo unknown)"

FROM alpine:3.23
# The client programs are for backup and restore. They cannot back up a newer Postgres, so these are the newest supported.
RUN apk add --no-cache postgresql18-client && adduser -D -H -u 10001 spotwatch
COPY --from=build /src/spotwatch /usr/local/bin/spotwatch
USER 10001
ENV ADDR=0.0.0.0:3000
EXPOSE 3000
HEALTHCHECK --interval=5s --timeout=3s --start-period=2m CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:3000/api/ready"]
ENTRYPOINT ["spotwatch"]
