{{- if not .Values.token.existingSecret }}
{{- $old := lookup "v1" "Secret" .Release.Namespace (printf "%s-token" .Release.Name) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "aftermath.metadata" (list . "token") | nindent 2 }}
  # Sweeps and users hold tokens derived from this one, so it outlives the release.
  annotations: {helm.sh/resource-policy: keep}
data:
  token: {{ dig "data" "token" (randAlphaNum 40 | b64enc) $old }}
{{- end }}
