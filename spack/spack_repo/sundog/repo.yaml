repo:
  namespace: sundog
  api: v2.0
