<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-covey-project">
    <comment>Covey project</comment>
    <comment xml:lang="zh_CN">Covey 项目</comment>
    <sub-class-of type="application/zip"/>
    <icon name="covey"/>
    <glob pattern="*.covey"/>
  </mime-type>
</mime-info>
