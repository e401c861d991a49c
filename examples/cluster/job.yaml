# A tournament in eight shards. Each pod keeps a backup of its shard on the volume "chess".
apiVersion: batch/v1
kind: Job
metadata:
  name: chess-tournament
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  template:
    spec:
      restartPolicy: Never
      # Time for the answers that are being paid for.
      terminationGracePeriodSeconds: 300
      securityContext:
        runAsUser: 10001
        fsGroup: 10001
      containers:
        - name: shard
          image: registry.example/computer-chess:0.1.0
          command: [shard.sh, /results, $(SHARD)/8]
          args: [tournament, "llm:openai/MODEL", "llm:anthropic/MODEL", "sparring:4", --games, "100", --budget, "5"]
          env:
            - name: SHARD
              valueFrom:
                fieldRef:
                  fieldPath: metadata.annotations['batch.kubernetes.io/job-completion-index']
            - name: TMPDIR
              value: /data
          envFrom:
            # It holds OPENAI_API_KEY and ANTHROPIC_API_KEY.
            - secretRef:
                name: chess-keys
          resources:
            requests: {cpu: "1", memory: 1Gi}
          volumeMounts:
            - {name: local, mountPath: /data}
            - {name: results, mountPath: /results}
      volumes:
        - name: local
          emptyDir: {}
        - name: results
          persistentVolumeClaim:
            claimName: chess
