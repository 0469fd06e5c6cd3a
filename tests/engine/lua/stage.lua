-- Puts one model after another at the origin, and stops the clock while it is looked at.
local core, util, world = require('openmw.core'), require('openmw.util'), require('openmw.world')
local jobs, index, shown, looks = require('jobs'), 0, nil, 0
local stopAt, frames = nil, 0

local function play(seconds)
    world.setSimulationTimeScale(1)
    stopAt, frames = core.getSimulationTime() + seconds, 0
end

local function advance()
    looks = looks + 1
    if shown and jobs[index].watch[looks] then return play(jobs[index].watch[looks]) end
    if shown then shown:remove() end
    index, looks = index + 1, 0
    if not jobs[index] then return core.quit() end
    print('LOOK start')
    shown = world.createObject('model' .. index)
    shown:teleport('room', util.vector3(0, 0, 0))
    shown:addScript('model.lua', { group = jobs[index].group, share = jobs[index].share })
    play(0)
end

local function update()
    frames = frames + 1
    -- A model needs a few frames to appear and to take its pose.
    if stopAt and frames > 5 and core.getSimulationTime() >= stopAt then
        stopAt = nil
        world.setSimulationTimeScale(1e-6)
        world.players[1]:sendEvent('Look', shown)
    end
end

return { engineHandlers = { onUpdate = update }, eventHandlers = { Next = advance } }
