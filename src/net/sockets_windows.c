#include "net/sockets.h"

#include <stdio.h>
#include <winsock2.h>
#include <ws2tcpip.h>

/* After winsock2.h, whose types it uses. */
#include <mswsock.h>

#include "kernel/error.h"
#include "net/address.h"

#ifndef SIO_UDP_NETRESET /* which older releases of mingw-w64 lack */
#define SIO_UDP_NETRESET _WSAIOW(IOC_VENDOR, 15)
#endif

/* A host is looked up before ENet has started Winsock, which counts its users. */
bool sw_host_lookup(const char *host, uint32_t *ip)
{
    wchar_t wide[SW_HOST_SIZE];
    WSADATA winsock;
    if (!MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, host, -1, wide, SW_COUNT(wide)) ||
        WSAStartup(MAKEWORD(2, 2), &winsock) != 0) {
        return false;
    }
    ADDRINFOW *found;
    const bool known = GetAddrInfoW(wide, NULL, &(ADDRINFOW){.ai_family = AF_INET}, &found) == 0;
    if (known) {
        *ip = ntohl(((const struct sockaddr_in *)found->ai_addr)->sin_addr.s_addr);
        FreeAddrInfoW(found);
    }
    WSACleanup();
    return known;
}

/* Windows answers an ICMP "port unreachable" or "time exceeded" by failing the next read, which
 * ENet would take for an empty socket or for an error. */
void sw_socket_prepare(int socket)
{
    static const DWORD reports[] = {SIO_UDP_CONNRESET, SIO_UDP_NETRESET};
    for (size_t i = 0; i < SW_COUNT(reports); i++) {
        BOOL wanted = FALSE;
        DWORD returned;
        WSAIoctl((SOCKET)socket, reports[i], &wanted, sizeof wanted, NULL, 0, &returned, NULL,
                 NULL);
    }
    SetHandleInformation(LongToHandle(socket), HANDLE_FLAG_INHERIT, 0);
}

sw_socket_error sw_socket_last_error(void)
{
    sw_socket_error error = {.code = WSAGetLastError()};
    snprintf(error.text, sizeof error.text, "Winsock error %d", error.code);
    return error;
}

void sw_socket_clear_error(void)
{
    WSASetLastError(0);
}
