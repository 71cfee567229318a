# Build from the project's root: docker build --file docker/Dockerfile .
FROM python:3.11-slim

WORKDIR /opt/citewalk
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src ./src
RUN pip install --no-cache-dir --constraint constraints.txt . \
    && useradd --create-home citewalk \
    && install --directory --owner citewalk /home/citewalk/.cache

USER citewalk
WORKDIR /home/citewalk
ENTRYPOINT ["citewalk"]
CMD ["--help"]
