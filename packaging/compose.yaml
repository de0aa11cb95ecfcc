# Not run: no container engine was at hand. See docs/installing.md.
name: jipu

x-jipu: &jipu
  build: { context: .., dockerfile: packaging/Dockerfile }
  restart: unless-stopped
  depends_on: [nats]

services:
  nats:
    image: nats:2.10
    command: ["--jetstream", "--store_dir", "/data", "--auth", "${NATS_TOKEN:?set NATS_TOKEN to random letters}"]
    restart: unless-stopped
    volumes: [nats:/data]

  server:
    <<: *jipu
    # A container does not know the address that phones reach it by.
    command: ["serve", "--https-port", "8443", "--url", "${HALL_URL:?set HALL_URL, such as http://192.168.1.10:8080}"]
    environment:
      JIPU_NATS: nats://${NATS_TOKEN}@nats:4222
    ports: ["8080:8080", "8443:8443"]
    volumes: [hall:/data]

  worker:
    <<: *jipu
    command: ["worker"]
    environment:
      JIPU_NATS: nats://${NATS_TOKEN}@nats:4222
    deploy: { replicas: 2 }

volumes:
  hall:
  nats:
