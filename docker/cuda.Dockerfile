# The CPU worker with the GPU runtime in place of the CPU one. Untested. Build that image first:
#   docker build -f docker/cuda.Dockerfile -t conjsplit-worker-cuda .
# CUDA and cuDNN come as wheels. The host supplies a driver for CUDA 13: docker run --gpus ...
FROM conjsplit-worker

RUN pip uninstall --yes onnxruntime \
    && pip install --no-cache-dir 'onnxruntime-gpu[cuda,cudnn]>=1.32,<2'

ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    LD_LIBRARY_PATH=/usr/local/nvidia/lib64
