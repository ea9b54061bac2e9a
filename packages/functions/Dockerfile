# The image of the workers. `sst deploy` builds it from the folder that infra/image-context.ts fills.
ARG BASE=debian:bookworm-slim

# The tools come from the code that sets up a developer's machine. Debian's Node only fetches the pinned one.
FROM ${BASE} AS node
RUN apt-get update && apt-get install --yes --no-install-recommends \
    ca-certificates nodejs g++ make cmake autoconf automake libtool xz-utils python3
ENV MEDIABUS_CACHE_DIR=/cache PATH=/node/bin:$PATH
WORKDIR /src
COPY packages/toolchain/package.json packages/toolchain/
COPY packages/toolchain/src/*.js packages/toolchain/src/
RUN node=$(node -e 'import("./packages/toolchain/src/node.js").then((it) => it.ensureNode(console.error)).then(console.log)') \
    && ln -s "${node%/bin/node}" /node

FROM node AS runtime-client
# conda-forge's Node keeps libuv's headers outside include/node.
RUN npm_config_nodedir=/node CXXFLAGS="-idirafter /node/include" npm install --prefix /client aws-lambda-ric@4.0.2 \
    && mkdir /out && cd /client/node_modules/aws-lambda-ric \
    && cp index.mjs rapid-client.node LICENSE NOTICE THIRD-PARTY-LICENSES /out

FROM node AS toolchain
# The context holds only what set-up runs, so that an edit elsewhere installs nothing again.
COPY packages packages
RUN mkdir node_modules && ln -s /src/packages node_modules/@mediabus

FROM toolchain AS runtime
RUN node packages/functions/src/image/export-tools.ts runtime /out

FROM toolchain AS engines
ARG SPEECH_MODEL=auto
RUN node packages/functions/src/image/export-tools.ts engines /out "{\"speech\":{\"model\":\"$SPEECH_MODEL\"}}"

FROM ${BASE} AS worker
COPY --from=runtime /out /opt
COPY --from=runtime-client /out /opt/lambda
COPY --from=engines /out /usr/local
ENV PATH=/opt/node/bin:/opt/ffmpeg/bin:$PATH \
    HOME=/tmp \
    LAMBDA_TASK_ROOT=/var/task \
    MEDIABUS_DOCUMENT_PARSER_PATH=/opt/document-parser/index.mjs \
    MEDIABUS_FFMPEG_PATH=/opt/ffmpeg/bin/ffmpeg \
    MEDIABUS_FFPROBE_PATH=/opt/ffmpeg/bin/ffprobe

# The component's `imageSetup` goes here.

WORKDIR /var/task
# Lambda runs the image as a user of its own, who must be able to read these whatever the builder's umask.
COPY --chmod=755 dist/handlers/worker ./
COPY --chmod=755 dist/document-parser /opt/document-parser
COPY --chmod=644 dist/config.json ./
USER 65534:65534
# The runtime client ignores its argument and reads _HANDLER. A small young heap keeps a busy worker from growing.
ENTRYPOINT ["/bin/sh", "-c", "_HANDLER=$0 exec node --env-file=/usr/local/tools.env --max-semi-space-size=4 /opt/lambda/index.mjs"]
CMD ["index.handler"]
