<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>defilade</groupId>
    <artifactId>defilade-java</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>defilade-pogamut-example</artifactId>

  <dependencies>
    <dependency>
      <groupId>defilade</groupId>
      <artifactId>defilade-pogamut</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>pogamut</id>
      <properties>
        <declarations>${project.build.sourceDirectory}</declarations>
      </properties>
      <dependencies>
        <dependency>
          <groupId>cz.cuni.amis.pogamut</groupId>
          <artifactId>pogamut-ut2004</artifactId>
          <version>${pogamut.version}</version>
          <scope>provided</scope>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
