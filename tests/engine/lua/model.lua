-- Holds the model still, part of the way through an animation group, and tells its time.
local animation, core, self = require('openmw.animation'), require('openmw.core'), require('openmw.self')
local job, frames = nil, 0

local function update()
    frames = frames + 1
    if frames == 2 and job.group ~= '' and animation.hasGroup(self, job.group) then
        animation.cancel(self, job.group) -- an activator starts Idle by itself, and would go on with it
        animation.playBlended(self, job.group, { startPoint = job.share, speed = 0, autoDisable = false, priority = animation.PRIORITY.Scripted })
    end
end

local function tell()
    print('LOOK time', job.group ~= '' and animation.getCurrentTime(self, job.group) or -1, core.getSimulationTime())
end

return { engineHandlers = { onInit = function(data) job = data end, onUpdate = update }, eventHandlers = { Tell = tell } }
