# Build from the repository's root: docker build -f runner/Dockerfile .
FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY runner runner
COPY workers workers
RUN npx esbuild runner/main.ts --bundle --platform=node --outfile=runner.cjs

FROM node:24-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates git python3 python3-pip tini \
  && pip install --no-cache-dir --break-system-packages uv==0.13.8 \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /var/lib/patchbay-runner
COPY --from=build /source/runner.cjs /usr/local/lib/patchbay-runner.cjs
USER node
ENV RUNNER_HOST=0.0.0.0 RUNNER_PORT=8790 RUNNER_DATA_DIR=/var/lib/patchbay-runner
EXPOSE 8790
# Servers and bubblewrap leave orphans when they end, and Node as the first process would not reap them.
ENTRYPOINT ["tini", "--", "node", "/usr/local/lib/patchbay-runner.cjs"]
