# From the repository's root: docker build --file deploy/Dockerfile --tag cutcard:0.2.0 .
FROM python:3.11.13-slim-bookworm AS base

FROM base AS build
WORKDIR /src
COPY LICENSE README.md constraints.txt pyproject.toml ./
COPY drivers drivers
COPY service service
RUN python -m venv /opt/cutcard \
    && /opt/cutcard/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres,s3]'

FROM base
# A new volume takes its owner and mode from this directory.
RUN groupadd --gid 10001 cutcard \
    && useradd --uid 10001 --gid 10001 --home-dir /var/lib/cutcard --no-create-home --shell /usr/sbin/nologin cutcard \
    && install --directory --owner 10001 --group 10001 --mode 0700 /var/lib/cutcard
COPY --from=build /opt/cutcard /opt/cutcard
# With /tmp and the data directory mounted, the rest can be read-only.
ENV PATH=/opt/cutcard/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    XDG_CACHE_HOME=/tmp/cache
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/cutcard
# The API, the console and the metrics.
EXPOSE 50051 8080 9464
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 9464); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["cutcard"]
CMD ["serve", "--config", "/etc/cutcard/cutcard.toml"]
