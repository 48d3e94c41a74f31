# Caddy, two replicas and Postgres. Secrets and settings go in .env: see docs/deploy.md.
name: spotwatch

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: local # rotates, where the default grows for ever

x-replica: &replica
  <<: *service
  build: .
  env_file:
    - path: .env
      required: false
  environment:
    ADDR: 0.0.0.0:3000
    PUBLIC_URL: https://${DOMAIN:?set it in .env, as in map.example.org}
    DATABASE_URL: postgres://spotwatch:${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 32}@postgres/spotwatch?sslmode=disable
    HASH_SALT: ${HASH_SALT:?set it in .env, from openssl rand -hex 32}
    TRUSTED_PROXIES: 172.29.83.2${TRUSTED_PROXIES:+,${TRUSTED_PROXIES}} # Caddy, and any that .env adds
  depends_on:
    postgres:
      condition: service_healthy
  networks: [backend, outbound]
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  stop_grace_period: 20s

services:
  caddy:
    <<: *service
    image: caddy:2.11-alpine
    environment:
      DOMAIN: ${DOMAIN:?set it in .env, as in map.example.org}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks:
      edge:
      backend:
        ipv4_address: 172.29.83.2

  app1: *replica
  app2: *replica

  postgres:
    <<: *service
    image: postgres:17-alpine
    # Statements and error details can quote what people sent.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: spotwatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env, from openssl rand -hex 32}
    healthcheck:
      # Over TCP, since a first start runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=spotwatch]
      interval: 2s
      start_period: 1m
    volumes:
      - database:/var/lib/postgresql/data
    networks: [backend]
    shm_size: 256m
    stop_grace_period: 1m

networks:
  edge:
    enable_ipv6: true # or Docker would give every IPv6 visitor the same address
  backend:
    internal: true
    ipam:
      config:
        - subnet: 172.29.83.0/24
          ip_range: 172.29.83.128/25 # keeps Caddy's address free for it
  outbound: # for the geocoder and the router

volumes:
  certificates:
  database:
