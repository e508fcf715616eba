#include "support/repositories.h"

#include <arpa/inet.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

const char *commit_in(const char *folder)
{
	return sh("cd '%s' && { [ -d .git ] || git init -q -b main; } && git add -A && "
		  "git commit -q --allow-empty -m change && printf %%s \"$(git rev-parse HEAD)\"",
		  folder);
}

void write_skill_in(const char *folder, const char *name, const char *body)
{
	write_file(text("%s/skills/%s/SKILL.md", folder, name),
		   text("---\nname: %s\ndescription: Ties.\n---\n%s\n", name, body));
}

const char *make_knots(bool with_hook)
{
	write_file("../knots/.claude-plugin/plugin.json", "{\"name\": \"knots\"}\n");
	write_skill_in("../knots", "bowline", "First.");
	if (with_hook) {
		write_file("../knots/hooks/hooks.json",
			   requoted("{'hooks': {'Stop': [{'hooks': [{'type': 'command', "
				    "'command': 'sh ${CLAUDE_PLUGIN_ROOT}/hooks/check.sh'}]}]}}"));
		write_file("../knots/hooks/check.sh", "echo first\n");
	}

	const char *commit = commit_in("../knots");

	sh("git -C ../knots tag -a -m v1 v1");
	return commit;
}

const char *url_of(const char *folder)
{
	return text("file://%s", (const char *)keep(realpath(folder, NULL)));
}

void replace_git(const char *script)
{
	if (!getenv("REAL")) {
		setenv("REAL", sh("printf %%s \"$(command -v git)\""), 1);
		setenv("PATH", text("%s/bin:%s", getenv("HOME"), getenv("PATH")), 1);
	}
	write_file("../home/bin/git", text("#!/bin/sh\n%s\n", script));
	sh("chmod +x ../home/bin/git");
}

/* Plain files are all that git's "dumb" protocol asks for. */
static void answer(int client, const char *folder, const char *credential)
{
	char request[4096] = "";
	char path[1024] = "";
	size_t length = 0;
	ssize_t count = 1;

	while (count > 0 && !strstr(request, "\r\n\r\n")) {
		count = read(client, request + length, sizeof(request) - length - 1);
		length += count > 0 ? (size_t)count : 0;
	}
	(void)sscanf(request, "GET %1000[^? ]", path);

	bool is_refused = credential && !strstr(request, text("Basic %s\r\n", credential));
	FILE *file = is_refused ? NULL : fopen(text("%s%s", folder, path), "rb");
	const char *status = is_refused ? "401 No\r\nWWW-Authenticate: Basic realm=\"test\"" :
			     file       ? "200 OK" :
					  "404 No";

	(void)dprintf(client, "HTTP/1.0 %s\r\nConnection: close\r\n\r\n", status);
	while (file && (length = fread(request, 1, sizeof(request), file)) > 0 &&
	       write(client, request, length) > 0)
		continue;
	if (file)
		(void)fclose(file);
	(void)close(client);
}

const char *serve(const char *folder, const char *credential)
{
	struct sockaddr_in address = { .sin_family = AF_INET,
				       .sin_addr.s_addr = htonl(INADDR_LOOPBACK) };
	socklen_t size = sizeof(address);
	int listener = socket(AF_INET, SOCK_STREAM, 0);
	pid_t test = getpid();

	ck_assert(listener >= 0 && bind(listener, (struct sockaddr *)&address, size) == 0 &&
		  listen(listener, 16) == 0 &&
		  getsockname(listener, (struct sockaddr *)&address, &size) == 0);
	setenv("GIT_ALLOW_PROTOCOL", "file:http", 1);
	if (folder && fork() == 0) {
		(void)signal(SIGPIPE, SIG_IGN);
		while (getppid() == test)
			if (poll(&(struct pollfd){ listener, POLLIN }, 1, 200) > 0)
				answer(accept(listener, NULL, NULL), folder, credential);
		_exit(0);
	}
	return text("127.0.0.1:%d", ntohs(address.sin_port));
}
