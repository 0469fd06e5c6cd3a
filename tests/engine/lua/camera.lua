-- Aims at the model, probes it with rays, and waits for the picture to be taken.
local camera, core, debug = require('openmw.camera'), require('openmw.core'), require('openmw.debug')
local nearby, util, ui = require('openmw.nearby'), require('openmw.util'), require('openmw.interfaces').UI
local RAYS, model, frames = 8, nil, 0
local FADE_FRAMES = 120 -- the screen fades in at the start; this is at least two seconds

local function bounds()
    local box = model:getBoundingBox()
    if box.halfSize:length() < 1e6 and box.halfSize.x >= 0 then return box end
    return { center = util.vector3(0, 0, 0), halfSize = util.vector3(100, 100, 100) } -- particles alone have no bounds
end

local function aim(box)
    local away = util.vector3(0.5, -0.8, 0.35):normalize() * math.max(box.halfSize:length() * 2.2, 5)
    camera.setStaticPosition(box.center + away)
    camera.setYaw(math.atan2(-away.x, -away.y))
    camera.setPitch(math.asin(away.z / away:length()))
end

local function probe(box)
    local half = { box.halfSize.x, box.halfSize.y, box.halfSize.z }
    for axis = 0, 2 do for i = 1, RAYS do for j = 1, RAYS do
        local ends = {}
        for side = -1, 1, 2 do
            local p = {}
            p[axis + 1] = side * (half[axis + 1] + 1)
            p[(axis + 1) % 3 + 1] = half[(axis + 1) % 3 + 1] * ((2 * i - 1) / RAYS - 1)
            p[(axis + 2) % 3 + 1] = half[(axis + 2) % 3 + 1] * ((2 * j - 1) / RAYS - 1)
            ends[side] = box.center + util.vector3(p[1], p[2], p[3])
        end
        for kind, cast in pairs({ seen = nearby.castRenderingRay, solid = nearby.castRay }) do
            local ray = cast(ends[1], ends[-1])
            if ray.hit and ray.hitObject == model then print('LOOK ' .. kind, ray.hitPos.x, ray.hitPos.y, ray.hitPos.z) end
        end
    end end end
end

local function frame()
    frames = frames + 1
    if not model then
        if frames == 3 then
            if debug.isCollisionEnabled() then debug.toggleCollision() end
            ui.setHudVisibility(false)
            camera.setMode(camera.MODE.Static)
        elseif frames == FADE_FRAMES then
            core.sendGlobalEvent('Next')
        end
    elseif frames == 1 or frames == 3 then
        aim(bounds()) -- twice, as a skin's bounds settle once it is drawn
    elseif frames == 4 then
        model:sendEvent('Tell')
    elseif frames == 7 then
        probe(bounds())
        print('LOOK picture')
    elseif frames == 10 then
        core.sendGlobalEvent('Next')
    end
end

return { engineHandlers = { onFrame = frame }, eventHandlers = { Look = function(object) model, frames = object, 0 end } }
