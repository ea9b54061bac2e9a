# The image of the workers, and with `--target serve` that of `mediabus serve`. It is built from the folder that
# packages/local/src/image-context.ts fills. What changes most often comes last, in the smallest layers.
ARG BASE=debian:bookworm-slim

# The tools come from the code that sets up a developer's machine. Debian's Node only fetches the pinned one.
FROM ${BASE} AS node
RUN apt-get update && apt-get install --yes --no-install-recommends \
    ca-certificates nodejs g++ make cmake autoconf automake libtool xz-utils python3
ENV MEDIABUS_CACHE_DIR=/cache PATH=/node/bin:$PATH
WORKDIR /src
COPY packages/toolchain/package.json packages/toolchain/
COPY packages/toolchain/src/*.js packages/toolchain/src/
RUN node packages/toolchain/src/link-node.js /node

# Models are the same on every processor, so they are converted on the builder's own, with nothing emulated.
FROM --platform=$BUILDPLATFORM ${BASE} AS models
RUN apt-get update && apt-get install --yes --no-install-recommends ca-certificates nodejs
ENV MEDIABUS_CACHE_DIR=/cache MEDIABUS_MODELS_DIR=/own-models PATH=/node/bin:$PATH
WORKDIR /src
COPY packages packages
COPY own-models /own-models
ARG SPEECH_MODEL=auto
ARG LEFT_OUT=""
RUN node packages/toolchain/src/link-node.js /node && mkdir node_modules && ln -s /src/packages node_modules/@mediabus \
    && /node/bin/node packages/functions/src/image/export-tools.ts models /out "$SPEECH_MODEL" $LEFT_OUT && rm -rf /cache

FROM node AS runtime-client
# conda-forge's Node keeps libuv's headers outside include/node.
RUN npm_config_nodedir=/node CXXFLAGS="-idirafter /node/include" npm install --prefix /client aws-lambda-ric@4.0.2 \
    && mkdir /out && cd /client/node_modules/aws-lambda-ric \
    && cp index.mjs rapid-client.node LICENSE NOTICE THIRD-PARTY-LICENSES /out

FROM node AS toolchain
COPY packages packages
RUN mkdir node_modules && ln -s /src/packages node_modules/@mediabus

FROM toolchain AS runtime
RUN node packages/functions/src/image/export-tools.ts runtime /out

FROM toolchain AS programs
COPY native .
RUN node packages/functions/src/image/export-tools.ts programs /out

FROM ${BASE} AS tools
COPY --from=runtime /out /opt
COPY --from=models /out /usr/local
COPY --from=programs /out /usr/local
ENV PATH=/opt/node/bin:/opt/ffmpeg/bin:$PATH \
    HOME=/tmp \
    MEDIABUS_DOCUMENT_PARSER_PATH=/opt/document-parser/index.mjs \
    MEDIABUS_FFMPEG_PATH=/opt/ffmpeg/bin/ffmpeg \
    MEDIABUS_FFPROBE_PATH=/opt/ffmpeg/bin/ffprobe

# The component's `imageSetup` goes here.

# The image runs as a user who must be able to read these, whatever the builder's umask.
COPY --chmod=755 dist/document-parser /opt/document-parser

FROM tools AS serve
COPY --chmod=755 serve /opt/mediabus
RUN printf '#!/bin/sh\nexec node --env-file=/usr/local/tools.env /opt/mediabus/dist/cli.js "$@"\n' > /usr/local/bin/mediabus \
    && chmod 755 /usr/local/bin/mediabus && install -d -o 65534 -g 65534 -m 700 /data
ENV MEDIABUS_TOOLS_INSTALLED=1
# A config that is mounted here is found.
WORKDIR /etc/mediabus
USER 65534:65534
VOLUME /data
EXPOSE 8780
ENTRYPOINT ["mediabus"]
CMD ["serve", "--host", "0.0.0.0", "--data", "/data"]

FROM tools AS worker
COPY --from=runtime-client /out /opt/lambda
ENV LAMBDA_TASK_ROOT=/var/task
WORKDIR /var/task
COPY --chmod=755 dist/handlers/worker ./
COPY --chmod=644 dist/config.json ./
USER 65534:65534
# The runtime client ignores its argument and reads _HANDLER. A small young heap keeps a busy worker from growing.
ENTRYPOINT ["/bin/sh", "-c", "_HANDLER=$0 exec node --env-file=/usr/local/tools.env --max-semi-space-size=4 /opt/lambda/index.mjs"]
CMD ["index.handler"]
