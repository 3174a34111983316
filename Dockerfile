FROM python:3.12-slim

COPY pyproject.toml README.md LICENSE /src/
COPY src /src/src
COPY api_cli /src/api_cli
COPY models /src/models
COPY puzzles /src/puzzles
COPY search /src/search
COPY worker /src/worker
RUN pip install --no-cache-dir "/src[parquet]" \
    && useradd --create-home --uid 1000 puzzleq \
    && install -d -o puzzleq -g puzzleq /cache

USER puzzleq
WORKDIR /home/puzzleq
ENV PUZZLEQ_CACHE=/cache
EXPOSE 8000
ENTRYPOINT ["puzzleq"]
CMD ["worker"]
