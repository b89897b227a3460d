{{- /* A template, since Helm never upgrades what is in crds/. An annotation keeps it when the release goes. */ -}}
{{- if .Values.crd.install }}
{{ .Files.Get "files/crd.json" }}
{{- end }}
