# From the top of the repository:
#   docker build -f tools/backtrack-relay/Dockerfile -t backtrack-relay .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o /backtrack-relay ./tools/backtrack-relay

FROM scratch
COPY --from=build /backtrack-relay /backtrack-relay
USER 65534:65534
EXPOSE 7847/udp
ENTRYPOINT ["/backtrack-relay"]
