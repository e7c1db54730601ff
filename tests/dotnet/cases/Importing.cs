// With an installation's library, which can read world files.
using System;
using System.Linq;
using Seaway;
using static Check;

static class Importing
{
    public static void AFileGivesTheServersWaterAndNewModels()
    {
        using var rig = new Rig();
        SeawayClient admin = rig.Join();
        var file = WorldFile.Load(Rig.World);
        Equal(file.Water.Height(3, 4, admin.RenderTime), admin.Water.Height(3, 4));
        Throws<InvalidOperationException>(() => file.Water.Height(3, 4), "name a time");
        file.Dispose();
        Throws<ObjectDisposedException>(() => file.FindModel("boat"));

        using var more = WorldFile.Parse("seaway: 1\nmodels: {tønne: {shapes: [{sphere: 1}], density: 0.5}}\n"
            + "bodies: [{model: tønne, rotation: [0, 1, 0, 90]}]");
        That(more.Warnings.Single().Contains("rotation"), more.Warnings[0]);
        rig.Do(admin, SeawayCommand.Define(more.Export(ContentKind.Model, "tønne")));
        ulong barrel = rig.Do(admin, SeawayCommand.Spawn("tønne", new Double3(0, 0, 30))).Id;
        rig.Until(() => admin.TryGetBody(barrel, out _));
        Equal(admin.Body(barrel).Model, more.FindModel("tønne"));
        Refused(SeawayStatus.Invalid, () => WorldFile.Parse("seaway: 1\nwatr: []", "harbor.yaml"), "harbor.yaml:2:1");
    }
}
