/* Set up as Jolt's HelloWorld and its water sample are, with its default solver settings. Bodies
 * are reached without locks, which is the fastest way that it offers. */
#include "peer.h"

#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/BroadPhase/ObjectVsBroadPhaseLayerFilterTable.h>
#include <Jolt/Physics/Collision/ContactListener.h>
#include <Jolt/Physics/Collision/ObjectLayerPairFilterTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <memory>
#include <set>
#include <vector>

using namespace JPH;

namespace
{
enum : ObjectLayer { STATIC, MOVING, LAYERS };

constexpr float STEP = 1.0F / 60.0F;
constexpr float BUOYANCY = 2.0F;
constexpr float LINEAR_DRAG = 0.5F;
constexpr float ANGULAR_DRAG = 0.01F;
constexpr uint MAX_CONTACTS = 32768;

struct library {
    library()
    {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory();
        RegisterTypes();
    }
};

Vec3 load(const float v[3])
{
    return {v[0], v[1], v[2]};
}

/* Jolt also reports pairs that are up to 2 cm apart, which are left out. */
struct touch_counter final : ContactListener {
    std::set<BodyID> touching;

    void OnContactAdded(const Body &a, const Body &b, const ContactManifold &manifold,
                        ContactSettings &) override
    {
        for (const Body *body : {&a, &b}) {
            if (body->IsDynamic() && manifold.mPenetrationDepth > -0.001F) {
                touching.insert(body->GetID());
            }
        }
    }

    void OnContactPersisted(const Body &a, const Body &b, const ContactManifold &manifold,
                            ContactSettings &settings) override
    {
        OnContactAdded(a, b, manifold, settings);
    }
};
} // namespace

struct peer_scene {
    BroadPhaseLayerInterfaceTable layers{LAYERS, LAYERS};
    ObjectLayerPairFilterTable pairs{LAYERS};
    std::unique_ptr<ObjectVsBroadPhaseLayerFilterTable> filter;
    TempAllocatorImpl memory{128U << 20};
    JobSystemSingleThreaded jobs{cMaxPhysicsJobs};
    PhysicsSystem system;
    std::vector<Body *> bodies;
    touch_counter counter;
};

namespace
{
Ref<Shape> floating_shape(const peer_shape &shape)
{
    if (shape.point_count == 0) {
        BoxShapeSettings box(0.5F * load(shape.size), cDefaultConvexRadius);
        box.SetDensity(1000.0F / BUOYANCY);
        return box.Create().Get();
    }
    Array<Vec3> points;
    for (size_t i = 0; i < shape.point_count; i++) {
        points.push_back(load(shape.points[i]));
    }
    ConvexHullShapeSettings hull(points);
    hull.SetDensity(1000.0F / BUOYANCY);
    return hull.Create().Get();
}

Body *add_body(peer_scene *scene, const float at[3], const Shape *shape, bool moving)
{
    BodyCreationSettings settings(shape, load(at), Quat::sIdentity(),
                                  moving ? EMotionType::Dynamic : EMotionType::Static,
                                  moving ? MOVING : STATIC);
    settings.mAllowSleeping = false; /* the waves never let a body rest */
    settings.mFriction = 0.5F;
    BodyInterface &bodies = scene->system.GetBodyInterfaceNoLock();
    Body *body = bodies.CreateBody(settings);
    bodies.AddBody(body->GetID(), moving ? EActivation::Activate : EActivation::DontActivate);
    return body;
}

peer_scene *create(const peer_shape *shape, const float *places, size_t count,
                   const peer_box *walls, size_t wall_count)
{
    static const library once;
    auto *scene = new peer_scene;
    scene->layers.MapObjectToBroadPhaseLayer(STATIC, BroadPhaseLayer(STATIC));
    scene->layers.MapObjectToBroadPhaseLayer(MOVING, BroadPhaseLayer(MOVING));
    scene->pairs.EnableCollision(MOVING, STATIC);
    scene->pairs.EnableCollision(MOVING, MOVING);
    scene->filter = std::make_unique<ObjectVsBroadPhaseLayerFilterTable>(scene->layers, LAYERS,
                                                                         scene->pairs, LAYERS);
    scene->system.Init(static_cast<uint>(count + wall_count), 0, MAX_CONTACTS, MAX_CONTACTS,
                       scene->layers, *scene->filter, scene->pairs);

    const Ref<Shape> floating = floating_shape(*shape);
    for (size_t i = 0; i < count; i++) {
        scene->bodies.push_back(add_body(scene, &places[3 * i], floating, true));
    }
    for (size_t i = 0; i < wall_count; i++) {
        add_body(scene, walls[i].at, new BoxShape(0.5F * load(walls[i].size)), false);
    }
    scene->system.OptimizeBroadPhase();
    return scene;
}

void destroy(peer_scene *scene)
{
    delete scene;
}

void columns(const peer_scene *scene, double *xz)
{
    for (const Body *body : scene->bodies) {
        const RVec3 at = body->GetCenterOfMassPosition();
        *xz++ = at.GetX();
        *xz++ = at.GetZ();
    }
}

int step(peer_scene *scene, const peer_water *waters)
{
    const Vec3 gravity = scene->system.GetGravity();
    for (Body *body : scene->bodies) {
        const peer_water &water = *waters++;
        RVec3 surface = body->GetCenterOfMassPosition();
        surface.SetY(water.height);
        body->ApplyBuoyancyImpulse(surface, load(water.normal), BUOYANCY, LINEAR_DRAG, ANGULAR_DRAG,
                                   load(water.velocity), gravity, STEP);
    }
    return static_cast<int>(scene->system.Update(STEP, 1, &scene->memory, &scene->jobs));
}

double mean_height(const peer_scene *scene)
{
    double sum = 0.0;
    for (const Body *body : scene->bodies) {
        sum += body->GetCenterOfMassPosition().GetY();
    }
    return sum / static_cast<double>(scene->bodies.size());
}

void start_counting(peer_scene *scene)
{
    scene->counter.touching.clear();
    scene->system.SetContactListener(&scene->counter);
}

size_t stop_counting(peer_scene *scene)
{
    scene->system.SetContactListener(nullptr);
    return scene->counter.touching.size();
}
} // namespace

const peer_api jolt_peer = {create,      destroy,        columns,      step,
                            mean_height, start_counting, stop_counting};
