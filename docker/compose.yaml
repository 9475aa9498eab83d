# Copy .env.example to .env and settings/vedette.example.toml to settings/vedette.toml, and fill both in.
# Every port is published on loopback only.
name: vedette

x-vedette: &vedette
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file:
    - path: .env
      required: false
  environment:
    VEDETTE_DATABASE: postgresql://vedette:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in docker/.env}@postgres/vedette
    VEDETTE_SCHEDULE__AIRFLOW_DATABASE: postgresql://vedette:${POSTGRES_PASSWORD:?}@postgres/airflow
    VEDETTE_SCHEDULE__BROKER: ${REDIS_PASSWORD:+redis://:${REDIS_PASSWORD}@redis/0}
    VEDETTE_SCHEDULE__WORKERS: ${REDIS_PASSWORD:+${WORKERS:-2}}
  volumes:
    - ./settings:/etc/vedette:ro
    - home:/var/lib/vedette
    - cache:/home/vedette/.cache
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: vedette
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes:
      - postgres:/var/lib/postgresql/data
      - ./airflow-database.sql:/docker-entrypoint-initdb.d/airflow-database.sql:ro
    healthcheck:
      # Over TCP, which opens only once the databases have been created.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, vedette]
      interval: 5s
      start_period: 1m

  airflow:
    <<: *vedette
    command: [airflow, --host, 0.0.0.0, --port, "8080", --no-web]
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - >-
          import httpx;
          health = httpx.get("http://127.0.0.1:8080/api/v2/monitor/health", trust_env=False).json();
          assert health["scheduler"]["status"] == health["dag_processor"]["status"] == "healthy"
      start_period: 5m

  web:
    <<: *vedette
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import httpx; httpx.get("http://127.0.0.1:8000/healthz", trust_env=False).raise_for_status()
      start_period: 1m

  mailpit:
    image: axllent/mailpit:v1.27
    restart: unless-stopped
    environment:
      MP_DISABLE_VERSION_CHECK: "true"
    ports: ["127.0.0.1:8025:8025"]
    healthcheck:
      test: [CMD, /mailpit, readyz]

  redis:
    image: redis:7
    profiles: [celery]
    restart: unless-stopped
    user: redis
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:-}
    command: [sh, -c, 'exec redis-server --requirepass "$${REDISCLI_AUTH:?Set REDIS_PASSWORD in docker/.env}"']
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s

  worker:
    <<: *vedette
    profiles: [celery]
    command: [worker, "http://airflow:8080"]
    deploy:
      replicas: ${WORKERS:-2}
    depends_on:
      airflow:
        condition: service_healthy
      redis:
        condition: service_healthy

  libretranslate:
    image: libretranslate/libretranslate:v1.6.2
    profiles: [translate]
    restart: unless-stopped
    environment:
      LT_LOAD_ONLY: ${TRANSLATE_LANGUAGES:-en,de,fr,es,ja}
    volumes: ["translation:/home/libretranslate/.local"]
    healthcheck:
      test: [CMD, ./venv/bin/python, scripts/healthcheck.py]
      start_period: 15m  # it downloads its models first

volumes:
  postgres:
  home:
  cache:
  redis:
  translation:
