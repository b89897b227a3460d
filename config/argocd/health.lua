-- The health of a Ytsaurus resource, for Argo CD, which provides it as obj.
local status = obj.status or {}
if status.observedGeneration ~= obj.metadata.generation then
  return {status = "Progressing", message = "The operator has not yet seen this spec"}
end

local conditions = {Reconciling = {}, Ready = {}, UpToDate = {}, Stalled = {}}
for _, condition in ipairs(status.conditions or {}) do
  conditions[condition.type] = condition
end

if conditions.Stalled.status == "True" then
  return {status = "Degraded", message = conditions.Stalled.message}
end
if conditions.Ready.reason == "Unmanaged" then
  return {status = "Suspended", message = conditions.Ready.message}
end
if conditions.Reconciling.status ~= "False" then
  return {status = "Progressing", message = (status.updateStatus or {}).waitingFor or status.state}
end
if conditions.UpToDate.status == "False" then
  return {status = "Suspended", message = conditions.UpToDate.message}
end
return {status = "Healthy", message = status.state}
