apiVersion: cluster.ytsaurus.tech/v1
kind: Ytsaurus
metadata: {name: yt, namespace: model}
spec:
  coreImage: ghcr.io/ytsaurus/ytsaurus:stable-25.1.0
  uiImage: ghcr.io/ytsaurus/ui:3.1.0
  updateSelectors: [{group: Everything}]
  configOverrides: {name: overrides}
  discovery: {instanceCount: 1}
  primaryMasters:
    instanceCount: 3
    cellTag: 1
    volumeMounts: [{name: data, mountPath: /yt/data}]
    locations:
      - {locationType: MasterChangelogs, path: /yt/data/changelogs}
      - {locationType: MasterSnapshots, path: /yt/data/snapshots}
    volumeClaimTemplates:
      - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}}
  httpProxies: [{instanceCount: 2}]
  dataNodes:
    - instanceCount: 4
      volumeMounts: [{name: data, mountPath: /yt/data}]
      locations: [{locationType: ChunkStore, path: /yt/data/chunks}]
      volumeClaimTemplates:
        - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 50Gi}}}}
  execNodes:
    - instanceCount: 2
      resources: {limits: {cpu: 3, memory: 5Gi}}
      volumes: [{name: data, emptyDir: {sizeLimit: 40Gi}}]
      volumeMounts: [{name: data, mountPath: /yt/data}]
      locations:
        - {locationType: ChunkCache, path: /yt/data/cache}
        - {locationType: Slots, path: /yt/data/slots}
  tabletNodes: [{instanceCount: 2}]
  schedulers: {instanceCount: 1}
  controllerAgents: {instanceCount: 1}
  queryTrackers: {instanceCount: 1, image: "ghcr.io/ytsaurus/query-tracker:0.1.2"}
  ui: {instanceCount: 1, serviceType: ClusterIP}
