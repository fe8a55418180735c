# A worker for any runner. Untested. From the checkout:
#   docker build -f docker/cpu.Dockerfile -t conjsplit-worker .
FROM python:3.11-slim

# Flink, Spark and Dataflow start this launcher. Its version must be the driver's Beam's.
COPY --from=apache/beam_python3.11_sdk:2.78.0 /opt/apache/beam /opt/apache/beam
COPY . /src
RUN pip install --no-cache-dir apache-beam==2.78.0 '/src[dask,s3]' && rm -r /src

ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
# For Dask: docker run --entrypoint dask conjsplit-worker worker SCHEDULER --nthreads 1 --nworkers N
ENTRYPOINT ["/opt/apache/beam/boot"]
