apiVersion: v1
kind: Service
metadata:
  {{- include "sauropod.metadata" . | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "sauropod.selector" . | nindent 4 }}
  ports:
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "sauropod.metadata" . | nindent 2 }}
spec:
  replicas: {{ toJson .Values.replicas }}
  selector:
    matchLabels:
      {{- include "sauropod.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "sauropod.selector" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{ toJson . }}
      {{- end }}
    spec:
      serviceAccountName: {{ toJson .Release.Name }}
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ toJson .Values.image }}
          imagePullPolicy: {{ .Values.imagePullPolicy }}
          args:
            - run
            - --leader-elect
            - --leader-election-namespace={{ .Release.Namespace }}
            {{- range .Values.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          env:
            - {name: WATCH_NAMESPACE, value: {{ join "," .Values.watchNamespaces | toJson }}}
            - {name: WATCH_OPERATOR_INSTANCE, value: {{ toJson .Values.operatorInstance }}}
            - {name: K8S_CLUSTER_DOMAIN, value: {{ toJson .Values.clusterDomain }}}
            {{- range .Values.extraEnv }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080, protocol: TCP}
            - {name: health, containerPort: 8081, protocol: TCP}
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            initialDelaySeconds: 15
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources: {{ toJson . }}
          {{- end }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{ toJson . }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{ toJson . }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
