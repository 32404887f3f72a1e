# The scaled mode on one host. Copy .env.example to .env in this folder, then: docker compose up --build -d
name: tutorgate

x-tutorgate: &tutorgate
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    PUBLIC_URL: https://${DOMAIN:?Set DOMAIN in deploy/.env}
    TRUSTED_PROXIES: &subnet 172.29.84.0/24
    DATABASE_URL: postgres://tutorgate:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}@postgres/tutorgate
    REDIS_URL: redis://redis:6379/0
    NEO4J_URI: bolt://neo4j:7687
  # The containers share one copy of the reading models, and one process that holds them.
  volumes: [home:/data, models:/models, sockets:/sockets]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }
    neo4j: { condition: service_started }

x-web: &web
  <<: *tutorgate
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health/alive')"]
    interval: 15s
    start_period: 2m

services:
  web-1: *web
  web-2: *web

  answers:
    <<: *tutorgate
    command: [worker, --queues, answers]
  model:
    <<: *tutorgate
    command: [worker, --queues, model]
  tracing:
    <<: *tutorgate
    command: [worker, --queues, tracing]
    cpu_shares: 128 # Training yields to a lesson.

  proxy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
      WEB_PROCESSES: web-1:8000 web-2:8000
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, certificates:/data]

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: tutorgate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, tutorgate]
      interval: 5s
    volumes: [postgres:/var/lib/postgresql/data]

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # It holds nothing that must outlive it.

  neo4j:
    image: neo4j:5-community
    restart: unless-stopped
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD in deploy/.env}
    volumes: [neo4j:/data]

networks:
  default:
    ipam:
      config: [{ subnet: *subnet }]

volumes:
  certificates:
  home:
  models:
  neo4j:
  postgres:
  sockets:
