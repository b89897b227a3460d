apiVersion: v2
name: sauropod
description: A Kubernetes operator that deploys YTsaurus and changes it safely
type: application
version: 0.1.0
home: https://github.com/sauropod-operator/sauropod
keywords: [ytsaurus, operator]
