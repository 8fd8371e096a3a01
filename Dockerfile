# Any Linux image whose python3 is 3.11 or later, and has venv.
ARG BASE=docker.io/library/python:3.11-slim

FROM ${BASE} AS build
COPY . /source
RUN python3 -m venv /opt/shaizhong \
    && /opt/shaizhong/bin/pip install --no-cache-dir -c /source/constraints.txt "/source[postgres]"

FROM ${BASE}
COPY --from=build /opt/shaizhong /opt/shaizhong
RUN install -d -o 10001 -g 10001 /data /var/cache/shaizhong
USER 10001:10001
WORKDIR /data

# The default database is under XDG_DATA_HOME. Setting SHAIZHONG_DB here would hide DATABASE_URL.
# Numba uses its cache only on the kind of CPU that it compiled for, so it compiles for any.
ENV PATH=/opt/shaizhong/bin:$PATH \
    HOME=/data \
    XDG_DATA_HOME=/data \
    NUMBA_CACHE_DIR=/var/cache/shaizhong \
    NUMBA_CPU_NAME=generic

# One small solve compiles the whole solver, so that no player waits for that.
RUN shaizhong solve --rules "dahua dice=2" --out /tmp/small.book && rm /tmp/small.book*

VOLUME /data
EXPOSE 8866
HEALTHCHECK --start-period=30s CMD ["python", "-c", "import http.client, os; \
ports = os.getenv('SHAIZHONG_PORT', ''), os.getenv('PORT', ''), '8866'; \
server = http.client.HTTPConnection('127.0.0.1', int(next(filter(str.isdecimal, ports)))); \
server.request('GET', '/healthz'); \
raise SystemExit(server.getresponse().status != 200)"]
CMD ["shaizhong", "serve"]
