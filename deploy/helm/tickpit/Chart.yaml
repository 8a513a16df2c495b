apiVersion: v2
name: tickpit
description: A cluster of tickpit arena servers, on a PostgreSQL database that you provide
type: application
version: 0.1.0
# The image has no shell, so the preStop hook is Kubernetes' own sleep.
kubeVersion: ">=1.30.0-0"
