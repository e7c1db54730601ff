/* What goes wrong on Windows alone, with no server: `traps NAME` runs one case. */
#include <winsock2.h>

#include <string.h>

#include "check.h"

#define FAILS(call, status, words) CHECK((call) == (status) && strstr(error.message, words))

static void world_files_are_refused_by_name(void)
{
    sw_world *world = (sw_world *)&error;
    FAILS(sw_world_load("harbor.yaml", &world, &error), SW_UNSUPPORTED, "harbor.yaml: ");
    CHECK(!world && strstr(error.message, "seawayd"));
    FAILS(sw_world_parse("seaway: 1", 9, "typed", &world, &error), SW_UNSUPPORTED, "typed: ");
    CHECK(sw_world_parse("", 0, NULL, &world, NULL) == SW_UNSUPPORTED);
}

static void write_file(const wchar_t *path, const void *bytes, size_t size)
{
    FILE *file = _wfopen(path, L"wb");
    CHECK(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

/* Text mode would drop the carriage return and stop at 0x1A. No code page has all of the name. */
static void paths_are_utf8_and_files_binary(void)
{
    const uint8_t written[SW_KEY_SIZE] = {'\r', '\n', 0x1A, 0xFF, 7};
    uint8_t key[SW_KEY_SIZE];
    write_file(L"\u00C5sa \u6D77 \U0001F6A2.key", written, sizeof written);
    REQUIRE(sw_key_load(".\\\u00C5sa \u6D77 \U0001F6A2.key", key, &error));
    CHECK(memcmp(key, written, sizeof key) == 0);
    FAILS(sw_key_load("\u6D77.key", key, &error), SW_IO, "\u6D77.key: cannot open it: No such");
    FAILS(sw_key_load("\xC5sa.key", key, &error), SW_IO, "cannot open it");
}

/* A client sends nothing until it is updated. */
static sw_client *dial(const char *server)
{
    sw_client_def def = sw_client_def_default();
    def.server = server;
    def.timeout_ms = 2500;
    sw_client *client;
    REQUIRE(sw_client_create(&def, &client, &error));
    return client;
}

static void numbers_keep_their_64_bits(void)
{
    sw_client *client = dial("127.0.0.1:1");
    FAILS(sw_replica_steer(sw_client_replica(client), 1ULL << 60, &(sw_controls){0}, &error),
          SW_INVALID, "1152921504606846976 ");
    static const char data[SW_MAX_MESSAGE_DATA + 1];
    const sw_game_message message = {sizeof message, .name = "long", .data = data,
                                     .data_size = sizeof data};
    char size[16];
    snprintf(size, sizeof size, "%d", (int)sizeof data);
    FAILS(sw_client_send(client, &message, NULL, &error), SW_LIMIT, size);
    sw_client_destroy(client);

    sw_client_def def = sw_client_def_default();
    def.server = "127.0.0.1:4294974743"; /* 2^32 + 7447 */
    FAILS(sw_client_create(&def, &client, &error), SW_INVALID, "from 0 to 65535");

    const uint8_t key[SW_KEY_SIZE] = {1};
    char token[SW_TOKEN_SIZE];
    sw_token_def claims = sw_token_def_default(), read = claims;
    claims.player = (1ULL << 53) - 1;
    claims.expires = 1ULL << 33;
    REQUIRE(sw_token_make(key, &claims, token, &error));
    REQUIRE(sw_token_verify(key, token, claims.expires - 1, &read, &error));
    CHECK(read.player == claims.player && read.expires == claims.expires);
    CHECK(sw_token_verify(key, token, claims.expires + 1, NULL, NULL) == SW_TOKEN_EXPIRED);
}

static bool winsock_is_started(void)
{
    const SOCKET opened = socket(AF_INET, SOCK_DGRAM, 0);
    return opened != INVALID_SOCKET && closesocket(opened) == 0;
}

static void winsock_is_left_as_it_was_found(void)
{
    CHECK(!winsock_is_started());
    sw_client *first = dial("localhost:1"), *second = dial("localhost:1");
    sw_client_destroy(first);
    CHECK(winsock_is_started());
    DWORD flags;
    CHECK(GetHandleInformation(LongToHandle(sw_client_socket(second)), &flags));
    CHECK(!(flags & HANDLE_FLAG_INHERIT));
    sw_client_destroy(second);
    CHECK(!winsock_is_started());

    WSADATA winsock;
    CHECK(WSAStartup(MAKEWORD(2, 2), &winsock) == 0);
    sw_client_destroy(dial("localhost:1"));
    CHECK(winsock_is_started());
}

/* A stand-in for a server sends too much, and then goes, so that ICMP refuses what follows. */
static void socket_errors_end_only_in_the_time_out(void)
{
    WSADATA winsock;
    CHECK(WSAStartup(MAKEWORD(2, 2), &winsock) == 0);
    const SOCKET server = socket(AF_INET, SOCK_DGRAM, 0);
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int size = sizeof at;
    CHECK(bind(server, (struct sockaddr *)&at, size) == 0);
    CHECK(getsockname(server, (struct sockaddr *)&at, &size) == 0);
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(at.sin_port));
    sw_client *client = dial(address);
    REQUIRE(sw_client_update(client, 0, &error));

    static char datagram[9000];
    CHECK(recvfrom(server, datagram, sizeof datagram, 0, (struct sockaddr *)&at, &size) > 0);
    CHECK(sendto(server, datagram, sizeof datagram, 0, (struct sockaddr *)&at, size) > 0);
    closesocket(server);
    uint64_t now_ms = 0;
    while (now_ms < 10000 && sw_client_update(client, now_ms * 1000000, &error) == SW_OK) {
        Sleep(20);
        now_ms += 50;
    }
    CHECK(error.status == SW_UNREACHABLE && strstr(error.message, " in 2.5 s") && now_ms >= 2500);
    sw_client_destroy(client);
}

/* As an editor does with a plug-in. The copy is not the DLL that this program is linked to. */
static void it_can_be_unloaded_and_loaded_again(void)
{
    wchar_t path[MAX_PATH];
    CHECK(GetModuleFileNameW(GetModuleHandleA("seaway-client.dll"), path, MAX_PATH) > 0);
    CHECK(CopyFileW(path, L"copy.dll", FALSE));
    for (int round = 0; round < 3; round++) {
        HMODULE library = LoadLibraryA(".\\copy.dll");
        CHECK(library != NULL);
#define FUNCTION(name) ((__typeof__(name) *)(void (*)(void))GetProcAddress(library, #name))
        sw_client_def def = sw_client_def_default();
        sw_client *client;
        REQUIRE(FUNCTION(sw_client_create)(&def, &client, &error));
        FUNCTION(sw_client_destroy)(client);
        CHECK(FreeLibrary(library) && !GetModuleHandleA("copy.dll"));
    }
}

int main(int argc, char **argv)
{
#define CASE(name)                                                                                 \
    {                                                                                              \
#name, name                                                                                \
    }
    static const struct {
        const char *name;
        void (*run)(void);
    } cases[] = {CASE(world_files_are_refused_by_name),
                 CASE(paths_are_utf8_and_files_binary),
                 CASE(numbers_keep_their_64_bits),
                 CASE(winsock_is_left_as_it_was_found),
                 CASE(socket_errors_end_only_in_the_time_out),
                 CASE(it_can_be_unloaded_and_loaded_again)};
    for (size_t i = 0; argc == 2 && i < COUNT(cases); i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    fputs("usage: traps NAME\n", stderr);
    return 2;
}
