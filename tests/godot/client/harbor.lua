seaway.on("message", function(message)
    if message.name == "board" then
        seaway.grant(message.player, seaway.find(message.data))
    else
        seaway.set_player(message.player, "said", message.name)
        seaway.send(message.player, message.name, message.data)
    end
end)
