# Build from the repository's root: docker build -f docker/Dockerfile .
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/opt/vedette UV_PYTHON_DOWNLOADS=never UV_NO_CACHE=1
WORKDIR /source
# The libraries first, so that a change to our code does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-default-groups --extra celery --no-install-project
COPY . .
RUN uv sync --frozen --no-default-groups --extra celery --no-editable

FROM python:3.11-slim-bookworm
# vedette.toml is a link into a mounted folder: a file mounted alone goes stale when an editor replaces it.
RUN useradd --uid 10001 --create-home vedette \
    && install -d -o vedette -g vedette /var/lib/vedette /home/vedette/.cache \
    && ln -s /etc/vedette/vedette.toml /var/lib/vedette/vedette.toml
COPY --from=build /opt/vedette /opt/vedette
ENV PATH=/opt/vedette/bin:$PATH VEDETTE_HOME=/var/lib/vedette PYTHONUNBUFFERED=1
USER 10001
WORKDIR /var/lib/vedette
EXPOSE 8000 8080
ENTRYPOINT ["vedette"]
CMD ["airflow", "--host", "0.0.0.0"]
