# Build from the repository's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm AS build
ENV PIP_NO_CACHE_DIR=1 PATH=/opt/tutorgate/bin:$PATH
RUN python -m venv /opt/tutorgate
WORKDIR /source
COPY requirements.txt .
# PyTorch first and from its own index, because the default build brings several gigabytes of CUDA.
RUN pip install --index-url https://download.pytorch.org/whl/cpu "$(grep '^torch==' requirements.txt)" \
    && pip install -r requirements.txt
COPY . .
RUN pip install '.[scale]'

FROM python:3.11-slim-bookworm
# Backups need pg_dump, at least as new as the server in compose.yaml.
RUN apt-get update && apt-get install -y --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home tutorgate \
    && install -d -o tutorgate -g tutorgate -m 700 /data /models /sockets
COPY --from=build /opt/tutorgate /opt/tutorgate
ENV PATH=/opt/tutorgate/bin:$PATH TUTORGATE_HOME=/data NUMBA_CACHE_DIR=/home/tutorgate/numba PYTHONUNBUFFERED=1
ENV READING_MODELS_FOLDER=/models READING_SOCKET_FOLDER=/sockets
USER 1000
WORKDIR /data
VOLUME /data /models
EXPOSE 8000
ENTRYPOINT ["tutorgate"]
CMD ["serve", "--host", "0.0.0.0"]
