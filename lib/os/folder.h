/* Folders and the names in them. The conventions are those of os/file.h. */
#ifndef BNDL_OS_FOLDER_H
#define BNDL_OS_FOLDER_H

#include "base/list.h"
#include "os/file.h"

typedef enum bndl__file_type {
	BNDL__REGULAR_FILE,
	BNDL__FOLDER,
	BNDL__LINK,
	BNDL__SPECIAL_FILE
} bndl__file_type;

typedef struct bndl__dirent {
	const char *name;
	bndl__file_type type;
} bndl__dirent;

int bndl__open_folder(int dir, const char *path, int *fd);
/* Sets dirents to a bndl__dirent for each name but "." and "..", in byte order. */
int bndl__list_folder(bndl__arena *arena, int dir, const char *path, bndl__list *dirents);
void bndl__sort_dirents(bndl__list *dirents);

/* The absolute path of something that exists, free of links. "." gives the working folder. */
int bndl__real_path(bndl__arena *arena, const char *path, const char **real);
int bndl__read_link(bndl__arena *arena, int dir, const char *path, const char **target);
/* A number that two folders share only if a rename between them can work. */
int bndl__mount_of(int dir, const char *path, uint64_t *mount);
/* Sets *keeps to false if the open folder lies on a type of file system that has no modes. */
int bndl__keeps_modes(int dir, bool *keeps);
/* 0 if this user may add and remove names in the folder. */
int bndl__check_writable(int dir, const char *path);

int bndl__make_folder(int dir, const char *path);
/* The umask applies to mode. */
int bndl__make_folder_as(int dir, const char *path, uint32_t mode);
int bndl__make_link(int dir, const char *path, const char *target);
int bndl__remove_file(int dir, const char *path);
/* Only an empty folder. */
int bndl__remove_folder(int dir, const char *path);
/* A file or a folder with all in it, following no link. Nothing there is success. */
int bndl__remove_tree(int dir, const char *path);
/* Renames; EEXIST if something is at to. */
int bndl__move(int dir, const char *from, const char *to);
/* Swaps two names in one step; ENOTSUP where the system cannot. */
int bndl__exchange(int dir, const char *one, const char *other);

#endif
