FROM python:3.12-slim
COPY . /source
RUN pip install --no-cache-dir /source && rm -r /source && useradd --uid 10001 --no-create-home linkcast
USER 10001
WORKDIR /config
ENTRYPOINT ["linkcast"]
CMD ["schedule"]
