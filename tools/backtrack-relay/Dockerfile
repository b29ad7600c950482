# From the top of the repository:
#   docker build -f tools/backtrack-relay/Dockerfile -t backtrack-relay .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN tools/make/web.sh && CGO_ENABLED=0 go build -tags webpage -trimpath -ldflags=-s -o /backtrack-relay ./tools/backtrack-relay && mkdir /state

FROM scratch
COPY --from=build /backtrack-relay /backtrack-relay
# With --domain, the relay must trust its certificate authority, and keep what that gives it.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build --chown=65534:65534 /state /state
ENV BACKTRACK_RELAY_CERT_DIR=/state
USER 65534:65534
EXPOSE 7847/udp 443/tcp
ENTRYPOINT ["/backtrack-relay"]
