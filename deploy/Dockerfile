# From the repository's root: docker build --file deploy/Dockerfile --tag streamer:0.1.0 .

FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/streamer \
    && /opt/streamer/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM python:3.11-slim-bookworm
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data streamer \
    && install --directory --owner streamer --group streamer /data /var/cache/streamer
COPY --from=build /opt/streamer /opt/streamer
ENV PATH=/opt/streamer/bin:$PATH \
    XDG_CACHE_HOME=/var/cache/streamer \
    NUMBA_CACHE_DIR=/var/cache/streamer/numba
USER 10001:10001
WORKDIR /data

RUN streamer models fetch

# Using each part once compiles the kernels into the cache.
RUN python -c "from consumers.service.warm_up import warm_up; warm_up()" \
    && echo "The parser reads this." | streamer ingest - --syntax --threshold 1 --store /tmp/parsed \
    && streamer demo \
    && rm -r /tmp/parsed

ENV STREAMER_STORE=/data/store \
    STREAMER_HOST=0.0.0.0
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f\"http://127.0.0.1:{os.getenv('STREAMER_PORT', 8000)}/healthz\")"]
ENTRYPOINT ["streamer"]
CMD ["serve"]
