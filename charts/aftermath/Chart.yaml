apiVersion: v2
name: aftermath
description: Measures what AI agents do, and what they say, after a tool fails
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
