# An Agones fleet of Seaway servers. Build and push packaging/Containerfile, name it below, then:
#   seaway token --new-key seaway.key
#   kubectl create secret generic seaway-key --from-file=key=seaway.key
#   kubectl apply -f packaging/fleet.yaml
# Each server waits for an allocation, runs one match and shuts down. See docs/matches.md.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: seaway
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: game
          portPolicy: Dynamic
          containerPort: 7447
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      lists:
        players:
          capacity: 1000
      template:
        metadata:
          annotations:
            prometheus.io/scrape: "true"
            prometheus.io/port: "7448"
        spec:
          securityContext:
            fsGroup: 7447
            # Otherwise each pod may wait for every recording to be given to the group again.
            fsGroupChangePolicy: OnRootMismatch
          containers:
            - name: seaway
              image: registry.example.com/seaway:1.0.0
              args:
                - /usr/share/seaway/worlds/demo.yaml
                - --listen=0.0.0.0:7447
                - --http=0.0.0.0:7448
                - --key-file=/etc/seaway/key
                - --await-allocation
                - --empty-seconds=300
                - --record=/var/lib/seaway/{match}/{server}.swr
                - --rotate-seconds=3600
                - --keep-mb=2000
                - --log-json
              resources:
                requests: {cpu: "1", memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                runAsNonRoot: true
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: key, mountPath: /etc/seaway, readOnly: true}
                - {name: recordings, mountPath: /var/lib/seaway}
          volumes:
            - name: key
              secret: {secretName: seaway-key, defaultMode: 0440}
            - name: recordings
              persistentVolumeClaim: {claimName: seaway-recordings}
---
# Pods on every node write here, so name a storage class that allows that, such as one on NFS.
# Nothing deletes the recordings of past matches.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: seaway-recordings
spec:
  accessModes: [ReadWriteMany]
  # storageClassName: nfs
  resources:
    requests: {storage: 100Gi}
